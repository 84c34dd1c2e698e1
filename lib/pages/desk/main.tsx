import { render } from 'preact';
import { App } from './app.tsx';
import { resume } from './sign-in.ts';

const session = await resume().then(
  (token) => ({ token }),
  ({ message }: Error) => ({ problem: message }),
);
render(<App {...session} />, document.body.appendChild(document.createElement('div')));

export { abstains, chooses, type ModelAnswer } from './local/scripted-model.ts';
export { startSelector, type TestRequest, type TestSelector } from './local/test-selector.ts';
export type { TestTicket } from './local/test-ticket.ts';

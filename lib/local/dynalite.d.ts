declare module 'dynalite' {
  import type { Server } from 'node:http';

  export default function dynalite(options: { path?: string; deleteTableMs?: number; createTableMs?: number }): Server;
}

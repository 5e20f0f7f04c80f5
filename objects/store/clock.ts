/** Milliseconds that only rise. The global `performance` would do, but takes two of them to load. */
export const elapsedMs = (): number => process.uptime() * 1000;

// Watches the cases of fuzz.ts from another thread, since a loop that never yields cannot be stopped from its own.
import fs from 'node:fs';
import { workerData as caps, parentPort, receiveMessageOnPort } from 'node:worker_threads';

function excessOf(running) {
  const { user, system } = process.cpuUsage();
  if (process.memoryUsage.rss() - running.resident > 2 * caps.megabytes * 2 ** 20) return `${caps.megabytes} MiB`;
  if ((user + system) / 1e6 - running.cpu > 2 * caps.cpuSeconds) return `${caps.cpuSeconds} s`;
  if (Date.now() - running.time > caps.idleSeconds * 1000) return `${caps.idleSeconds} s by the clock`;
  return undefined;
}

let running;
setInterval(() => {
  for (let next = receiveMessageOnPort(parentPort); next; next = receiveMessageOnPort(parentPort))
    running = next.message;
  const excess = running && excessOf(running);
  if (!excess) return;
  fs.writeSync(2, `A case took over ${excess}, and its process was ended. Its input:\n${running.input}\n`);
  process.kill(process.pid, 'SIGKILL');
}, 20);
parentPort.postMessage('ready');

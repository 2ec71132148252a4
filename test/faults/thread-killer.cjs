// Loaded into the command line before it starts. No signal can kill one thread, so SIGUSR2 has the process do it.
const threads = new Set();
process.on('worker', (thread) => {
  threads.add(thread.on('exit', () => threads.delete(thread)));
});
process.on('SIGUSR2', () => [...threads][Math.floor(Math.random() * threads.size)]?.terminate());

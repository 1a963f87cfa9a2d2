const TERMINATION_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Calls `listener` on a termination signal, and defers its default action until disposal. A second signal is not deferred. */
export function deferTerminationSignal(listener: () => void): Disposable {
  let received: NodeJS.Signals | undefined;
  const removeHandlers = (): void => {
    for (const signal of TERMINATION_SIGNALS) process.off(signal, handleSignal);
  };
  const handleSignal = (signal: NodeJS.Signals): void => {
    received = signal;
    removeHandlers();
    listener();
  };
  for (const signal of TERMINATION_SIGNALS) process.on(signal, handleSignal);
  return {
    [Symbol.dispose]() {
      removeHandlers();
      if (received) process.kill(process.pid, received);
    },
  };
}

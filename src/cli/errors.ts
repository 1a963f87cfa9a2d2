import { getSystemErrorMap } from "node:util";

/** Formats `error` on one line, without the code, syscall and path of a system error. */
export function formatErrorMessage(error: unknown): string {
  if (!Error.isError(error)) return String(error);
  const { syscall, errno = 0, message } = error as NodeJS.ErrnoException;
  return (syscall && getSystemErrorMap().get(errno)?.[1]) || message.replace(/\s*\n\s*/g, " ");
}

/** Runs `action`, and prefixes the message of any error from it with `context`. */
export async function withErrorContext<Result>(
  context: string,
  action: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await action();
  } catch (error) {
    throw new Error(`${context}: ${formatErrorMessage(error)}`);
  }
}

/** Runs `work` with some fields of `owner` replaced, and puts them back whatever happens. */
export function withFields<T>(owner: object, fields: object, work: () => T): T {
  const saved: Record<string, unknown> = { ...fields }
  for (const name in saved) saved[name] = (owner as typeof saved)[name]
  Object.assign(owner, fields)
  try {
    return work()
  } finally {
    Object.assign(owner, saved)
  }
}

export type Loan = [owner: object, fields: object]

/** As `withFields`, for several owners. */
export function withLoans<T>([first, ...rest]: Loan[], work: () => T): T {
  return first ? withFields(...first, () => withLoans(rest, work)) : work()
}

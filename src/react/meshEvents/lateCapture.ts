import { createLoan } from './Loan.ts'

/**
 * Runs the handlers of an event that has waited for its pick. Its finger may have left by now, and then
 * capturing or releasing that pointer would throw in the middle of a handler.
 */
export function deliverLate({ target }: Event, deliver: () => void): void {
  const element = target as Element | null
  const loan = createLoan()
  for (const method of ['setPointerCapture', 'releasePointerCapture'] as const) {
    const strict = element?.[method]?.bind(element)
    if (!strict) continue
    loan.replace(element!, method, (pointerId) => {
      try {
        strict(pointerId)
      } catch (error) {
        if ((error as Error).name !== 'NotFoundError') throw error
      }
    })
  }
  try {
    deliver()
  } finally {
    loan.giveBack()
  }
}

import type { ReactNode } from 'react'

export const metadata = { icons: 'data:,' }

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html>
      <body style={{ margin: 0 }}>{children}</body>
    </html>
  )
}

import { jobs } from './general.jobs.ts'
import { serve } from './serve.ts'

serve(jobs)

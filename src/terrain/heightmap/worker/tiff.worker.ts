import { jobs } from './tiff.jobs.ts'
import { serve } from './serve.ts'

serve(jobs)

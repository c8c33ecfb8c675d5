import { describeContract } from '../picking/contract/contract.ts'
import { ON_WEBGPU } from './backends.ts'

describeContract(ON_WEBGPU)

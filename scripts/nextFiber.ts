// Runs the React tests on a prerelease of react-three-fiber 10. Arguments replace the choice of tests.
import { testWithPeers } from './testWithPeers.ts'

/** That prerelease allows React up to 19.2. */
const VERSIONS = { '@react-three/fiber': '10.0.0-alpha.3', react: '~19.2', 'react-dom': '~19.2' }

const chosen = process.argv.slice(2)
const tests = chosen.length > 0 ? chosen : ['test/react', 'test/webgpu/react']
testWithPeers('.cache/next-fiber', VERSIONS, ['--project=browser', '--project=webgpu', ...tests])

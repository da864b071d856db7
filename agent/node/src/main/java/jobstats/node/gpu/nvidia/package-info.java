/** NVIDIA's GPUs, through NVML. */
@NullMarked
package jobstats.node.gpu.nvidia;

import org.jspecify.annotations.NullMarked;

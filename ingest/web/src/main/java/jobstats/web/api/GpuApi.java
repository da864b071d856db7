package jobstats.web.api;

import static jobstats.web.api.Property.number;
import static jobstats.web.api.Property.text;

import java.util.stream.Stream;

/** Clockwork's operations on GPUs. */
public final class GpuApi {
  private static final Schema SPEC =
      Schema.object(
              Stream.of(
                      text("name", "The model as Slurm calls it."),
                      text("vendor", "Its maker."),
                      number("ram", "Its memory, in GB.").orNull(),
                      number("cuda_cores", "For AMD, its stream processors.").orNull(),
                      number("tensor_cores", "Its tensor cores.").orNull(),
                      number("tflops_fp32", "Its speed in single precision, in TFLOPS.").orNull())
                  .map(Property::optional))
          .described("Empty for a GPU that is not known.")
          .named("GpuSpecification");

  public static final Operation LIST =
      Operation.of("listGpus", "The specification of every GPU in the catalogue", SPEC.list());

  public static final Operation ONE =
      Operation.of("getGpu", "One GPU's specification", SPEC)
          .taking(
              text("gpu_name", "Its `cw_name`, such as `v100l`. This or `name` is needed."),
              text("name", "In place of `gpu_name`."));

  public static final Operation OF_NODE =
      Operation.of("getNodeGpu", "The specification of a node's first known GPU", SPEC)
          .taking(
              text("node_name", "The node. This or `name` is needed."),
              text("name", "In place of `node_name`."),
              text("cluster_name", "Its cluster; by default any."));

  private GpuApi() {}
}

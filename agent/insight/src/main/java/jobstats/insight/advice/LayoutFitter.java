package jobstats.insight.advice;

import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/**
 * Fits a job's nodes, tasks, cores and GPUs to the most that any of its runs used, in steps that
 * its own options can express.
 */
record LayoutFitter(Request request, PeakUsage most) {
  /** Up to so many busy cores are one thread and its helpers. */
  private static final double SERIAL = 1.05;

  private static final double HEADROOM = 1.25;

  /** Without the nodes on which no run did any work. */
  ResourceRequest fewerNodes(ResourceRequest size) {
    int nodes = most.nodes();
    if (nodes == 0 || nodes >= size.nodes() || request.has(Option.NODELIST)) {
      return size;
    }
    int tasks = Math.max(nodes, size.tasks() * nodes / size.nodes());
    int gpus =
        request.has(Option.GPUS_PER_TASK)
            ? size.gpus() / size.tasks() * tasks
            : Math.max(
                Math.min(size.gpus(), nodes * most.gpusPerNode()), size.gpusPerNode() * nodes);
    return withCores(
        size.withLayout(nodes, tasks, size.cpus(), gpus),
        (double) size.cpus() * nodes / size.nodes());
  }

  /** Without the GPUs that no run used, but with the cores that they kept busy. */
  ResourceRequest fewerGpus(ResourceRequest size) {
    int gpus = most.gpusPerNode() * size.nodes();
    if (gpus == 0 || gpus >= size.gpus()) {
      return size;
    }
    int tasks = request.has(Option.GPUS_PER_TASK) ? Math.min(size.tasks(), gpus) : size.tasks();
    gpus = request.has(Option.GPUS_PER_TASK) ? Math.ceilDiv(gpus, tasks) * tasks : gpus;
    double asked = request.whole() ? ResourceRequest.cpus(request, tasks, gpus) : size.cpus();
    return withCores(
        size.withLayout(size.nodes(), tasks, size.cpus(), gpus),
        Math.min(size.cpus(), Math.max(asked, HEADROOM * most.busyCores())));
  }

  /** One task of a serial program, and fewer threads of any other. A GPU gets a core to spare. */
  ResourceRequest fewerCores(ResourceRequest size, int leastPerNode) {
    boolean serial =
        most.busyCores() <= SERIAL && size.nodes() == 1 && !request.has(Option.GPUS_PER_TASK);
    double cores =
        Math.max(
            Math.max(leastPerNode * size.nodes(), 2 * size.gpus()),
            serial ? 1 : HEADROOM * most.busyCores());
    ResourceRequest fewer =
        withCores(
            size.withLayout(size.nodes(), serial ? 1 : size.tasks(), size.cpus(), size.gpus()),
            cores);
    return most.busyCores() > 0 && fewer.cpus() <= 0.75 * size.cpus() ? fewer : size;
  }

  /** Up to four times the cores, within the share of its nodes that its GPUs are. */
  ResourceRequest moreCores(ResourceRequest size, int cpusPerGpu) {
    int unit = unit(size);
    int cores = Math.min(4 * size.cpus(), cpusPerGpu * size.gpus()) / unit * unit;
    return cores > size.cpus() && !request.takesWholeNodes()
        ? size.withLayout(size.nodes(), size.tasks(), cores, size.gpus())
        : size;
  }

  /**
   * How many times as long a run can take at worst, had it used all its cores for a part of its
   * time.
   */
  double slowdown(ResourceRequest before, ResourceRequest after) {
    int had = before.cpus() / before.nodes() * after.nodes();
    return most.busyCores() <= SERIAL || after.cpus() >= had
        ? 1
        : 1 + most.busyCores() / after.cpus() * (1 - (double) after.cpus() / had);
  }

  ResourceRequest withCores(ResourceRequest size, double least) {
    int unit = unit(size);
    return size.withLayout(
        size.nodes(),
        size.tasks(),
        (int) Math.ceil(Math.max(size.tasks(), least) / unit - 1e-9) * unit,
        size.gpus());
  }

  /** What its cores are asked for by: its GPUs or its tasks. */
  private int unit(ResourceRequest size) {
    return request.has(Option.CPUS_PER_GPU) ? Math.max(1, size.gpus()) : size.tasks();
  }
}

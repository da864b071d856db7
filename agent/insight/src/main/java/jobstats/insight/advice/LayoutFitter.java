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
  ResourceRequest fewerNodes(ResourceRequest asked, int least) {
    int nodes = Math.max(least, most.nodes());
    if (most.nodes() == 0 || nodes >= asked.nodes() || request.has(Option.NODELIST)) {
      return asked;
    }
    int tasks = Math.max(nodes, asked.tasks() * nodes / asked.nodes());
    int gpus =
        request.has(Option.GPUS_PER_TASK)
            ? asked.gpus() / asked.tasks() * tasks
            : Math.max(
                Math.min(asked.gpus(), nodes * most.gpusPerNode()), asked.gpusPerNode() * nodes);
    return withCores(
        asked.withLayout(nodes, tasks, asked.cpus(), gpus),
        (double) asked.cpus() * nodes / asked.nodes());
  }

  /** Without the GPUs that no run used, but with the cores that they kept busy. */
  ResourceRequest fewerGpus(ResourceRequest asked) {
    int gpus = most.gpusPerNode() * asked.nodes();
    if (gpus == 0 || gpus >= asked.gpus()) {
      return asked;
    }
    int tasks = request.has(Option.GPUS_PER_TASK) ? Math.min(asked.tasks(), gpus) : asked.tasks();
    gpus = request.has(Option.GPUS_PER_TASK) ? Math.ceilDiv(gpus, tasks) * tasks : gpus;
    double cores = request.whole() ? ResourceRequest.cpus(request, tasks, gpus) : asked.cpus();
    return withCores(
        asked.withLayout(asked.nodes(), tasks, asked.cpus(), gpus),
        Math.min(asked.cpus(), Math.max(cores, coresAtWork())));
  }

  /** One task of a serial program, and fewer threads of any other. A GPU gets a core to spare. */
  ResourceRequest fewerCores(ResourceRequest asked, int leastPerNode) {
    boolean serial =
        most.busyCores() <= SERIAL && asked.nodes() == 1 && !request.has(Option.GPUS_PER_TASK);
    double cores =
        Math.max(
            Math.max(leastPerNode * asked.nodes(), 2 * asked.gpus()), serial ? 1 : coresAtWork());
    ResourceRequest fewer =
        withCores(
            asked.withLayout(asked.nodes(), serial ? 1 : asked.tasks(), asked.cpus(), asked.gpus()),
            cores);
    return most.busyCores() > 0 && fewer.cpus() <= 0.75 * asked.cpus() ? fewer : asked;
  }

  /** Up to four times the cores, within the share of its nodes that its GPUs are. */
  ResourceRequest moreCores(ResourceRequest asked, int cpusPerGpu) {
    int unit = unit(asked);
    int cores = Math.min(4 * asked.cpus(), cpusPerGpu * asked.gpus()) / unit * unit;
    return cores > asked.cpus() && !request.takesWholeNodes()
        ? asked.withLayout(asked.nodes(), asked.tasks(), cores, asked.gpus())
        : asked;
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

  /** The cores that were busy, with headroom. */
  double coresAtWork() {
    return HEADROOM * most.busyCores();
  }

  ResourceRequest withCores(ResourceRequest asked, double least) {
    int unit = unit(asked);
    return asked.withLayout(
        asked.nodes(),
        asked.tasks(),
        (int) Math.ceil(Math.max(asked.tasks(), least) / unit - 1e-9) * unit,
        asked.gpus());
  }

  /** What its cores are asked for by: its GPUs or its tasks. */
  int unit(ResourceRequest asked) {
    return request.has(Option.CPUS_PER_GPU) ? Math.max(1, asked.gpus()) : asked.tasks();
  }
}

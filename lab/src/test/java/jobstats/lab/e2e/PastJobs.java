package jobstats.lab.e2e;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jobstats.lab.cluster.Lab;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;

/** Makes synthetic jobs of two minutes, with their rows and samples, for a test's own lab. */
final class PastJobs {
  private final Lab lab;
  private final MetricsServer server;
  private long nextId = 1_000_000;

  PastJobs(Lab lab, MetricsServer server) {
    this.lab = lab;
    this.server = server;
  }

  /** Jobs that have just ended, on the nodes p0, p1 and so on. */
  synchronized List<SyntheticJob> add(int count, int nodes, int gpusPerNode) {
    long end = Instant.now().getEpochSecond() - 1;
    List<Host> hosts = IntStream.range(0, nodes).mapToObj(node -> Host.named("p" + node)).toList();
    JobMix workload =
        new JobMix(
            LongStream.range(nextId, nextId + count)
                .mapToObj(
                    id ->
                        new SyntheticJob(
                            lab.cluster(), id, end - 120, end, hosts, 4, gpusPerNode, id))
                .toList());
    nextId += count;
    workload.load(server, GpuForm.LABEL);
    lab.sql(String.join(";", workload.inserts()));
    return workload.jobs();
  }
}

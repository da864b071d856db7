package jobstats.lab.e2e;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import jobstats.core.config.Decimal;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.lab.cluster.Lab;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;

/** Made jobs for the tests of usage, and their figures as text. It starts no lab. */
final class UsageRows {
  /** A user who has left. */
  static final String GONE = "gone";

  private UsageRows() {}

  static String plain(Json value) {
    return value
        .text()
        .orElseGet(() -> value.number().stream().mapToObj(Decimal::plain).findAny().orElse("null"));
  }

  /** Of 4 cores on n1, with one GPU unless its load is below 0. */
  static String summary(long seconds, double busy, double gpuLoad) {
    OptionalDouble memory = OptionalDouble.of(1 << 30);
    Map<String, GpuUsage> gpus =
        gpuLoad < 0
            ? Map.of()
            : Map.of("0", new GpuUsage(memory, memory, OptionalDouble.of(gpuLoad)));
    NodeUsage node =
        new NodeUsage(
            memory,
            memory,
            OptionalDouble.of(4 * busy * (double) seconds),
            OptionalDouble.of(4),
            gpus);
    return Js1.of(
            SummaryJson.write(new Summary(Map.of("n1", node), seconds, 0, gpus.size(), Seen.ALL)))
        .toString();
  }

  static void add(
      Lab lab,
      long id,
      String user,
      long start,
      long seconds,
      int gpus,
      String comment,
      String changes) {
    SyntheticJob job =
        new SyntheticJob(
            lab.cluster(), id, start, start + seconds, List.of(Host.named("n1")), 4, gpus, id);
    String uid = user.equals(GONE) ? "54321" : lab.run("id", "-u", user).checked().strip();
    lab.sql(
        JobMix.of(job).inserts().getFirst()
            + "; UPDATE %s j, lab_assoc_table a SET j.id_assoc = a.id_assoc, j.account = a.acct, id_user = %s, admin_comment = '%s'%s WHERE a.user = '%s' AND id_job = %d AND time_start = %d"
                .formatted(lab.jobTable(), uid, comment, changes, user, id, start));
  }
}

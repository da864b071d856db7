package jobstats.web.index;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.lab.cluster.Lab;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;

/** Writes ended jobs of root, with 4 CPUs on n1, into a lab's tables. */
record MadeHistory(Lab lab) {
  /** With a step that kept one CPU busy, and GPUs whose type accounting does not have. */
  void add(long id, long start, long seconds, int gpus) {
    SyntheticJob job =
        new SyntheticJob(
            lab.cluster(), id, start, start + seconds, List.of(Host.named("n1")), 4, gpus, id);
    lab.sql(
        JobMix.of(job).inserts().getFirst()
            + """
            ; INSERT INTO lab_step_table (job_db_inx, id_step, step_name, nodelist, nodes_alloc, state, task_cnt, time_start, time_end, user_sec)
            SELECT job_db_inx, 0, 'step', 'n1', 1, 3, 1, time_start, time_end, time_end - time_start FROM lab_job_table WHERE id_job = %d
            """
                .formatted(id));
  }

  /** Gives the job a summary, by which its CPUs were {@code busy} for this share of its time. */
  void summarise(long id, double busy) {
    long seconds =
        Long.parseLong(
            lab.sql("SELECT time_end - time_start FROM lab_job_table WHERE id_job = " + id)
                .getFirst()
                .getFirst());
    OptionalDouble memory = OptionalDouble.of(1 << 30);
    NodeUsage node =
        new NodeUsage(
            memory,
            memory,
            OptionalDouble.of(4 * busy * (double) seconds),
            OptionalDouble.of(4),
            Map.of());
    comment(
        id,
        Js1.of(SummaryJson.write(new Summary(Map.of("n1", node), seconds, 0, 0, Seen.ALL)))
            .toString());
  }

  void comment(long id, String text) {
    lab.sql("UPDATE lab_job_table SET admin_comment = '%s' WHERE id_job = %d".formatted(text, id));
  }

  /** Takes the jobs that ended before {@code second} out of the table, until {@link #unpurge}. */
  void purge(long second) {
    lab.sql(
        """
        CREATE TABLE IF NOT EXISTS purged LIKE lab_job_table;
        INSERT INTO purged SELECT * FROM lab_job_table WHERE time_end < %1$d;
        DELETE FROM lab_job_table WHERE time_end < %1$d
        """
            .formatted(second));
  }

  void unpurge() {
    lab.sql("INSERT INTO lab_job_table SELECT * FROM purged; DELETE FROM purged");
  }

  void clear() {
    lab.sql("DELETE FROM lab_job_table; DELETE FROM lab_step_table; DROP TABLE IF EXISTS purged");
  }
}

package jobstats.lab.cluster;

import java.util.List;

/**
 * Made rows for {@code jobstats nodes}, with no summaries. The database draws them, from a hash of
 * each row's number: 60 workloads of 20 users on 200 nodes, of which two are 30% slower and one
 * fails a third of its jobs.
 */
public final class NodeMonthRows {
  public static final List<String> SLOW = List.of("made017", "made140");
  public static final String FAILING = "made066";

  private NodeMonthRows() {}

  /** They start in the 29 days from the second {@code from}. */
  public static void add(Lab lab, long firstId, int count, long from) {
    lab.sql(
        """
        SET sql_mode = '';
        INSERT INTO %1$s (id_job, id_user, job_name, account, `partition`, het_job_offset, state, timelimit,
          nodelist, nodes_alloc, tres_alloc, time_submit, time_eligible, time_start, time_end)
        SELECT %2$d + seq, 61000 + script %% 20, CONCAT('script', script), 'root', 'main', 4294967294,
          IF(luck < IF(node = 66, 0.33, 0.02), 5, 3), 600, CONCAT('made', LPAD(node, 3, '0')), 1, '1=8,2=16000,4=1',
          began, began, began,
          began + (900 + 200 * script) * IF(node IN (17, 140), 1.3, 1) * POW(noise / (1 - noise), 0.02 + script %% 7 / 70)
        FROM (SELECT seq, %4$d + seq * 29 * 86400 DIV %3$d AS began, %5$s %% 60 AS script, %6$s %% 200 AS node,
          %7$s %% 1000 / 1000 AS luck, (%8$s %% 9999 + 1) / 10000 AS noise FROM seq_1_to_%3$d) draws
        """
            .formatted(lab.jobTable(), firstId, count, from, draw(1), draw(2), draw(3), draw(4)));
  }

  private static String draw(int number) {
    return "CONV(LEFT(MD5(CONCAT(seq, ' " + number + "')), 8), 16, 10)";
  }
}

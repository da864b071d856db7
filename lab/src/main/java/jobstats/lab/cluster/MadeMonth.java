package jobstats.lab.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;

/** A month of made jobs with their summaries, of users that every Linux host has. */
final class MadeMonth {
  private static final int DAYS = 30;
  private static final List<String> USERS =
      List.of(System.getProperty("user.name"), "daemon", "bin", "sys", "nobody");
  private static final List<String> ACCOUNTS = List.of("physics", "biology", "vision");
  private static final List<String> NAMES =
      List.of("md-equilibrate", "align-reads", "cfd-sweep", "fit-model");

  private MadeMonth() {}

  static void addTo(Lab lab) {
    List<String> uids =
        USERS.stream().map(user -> lab.run("id", "-u", user).checked().strip()).toList();
    SplittableRandom random = new SplittableRandom(DAYS);
    List<String> sql = new ArrayList<>(List.of("BEGIN"));
    for (int day = 0; day < DAYS; day++) {
      JobMix jobs =
          JobMix.mixed(
              lab.cluster(),
              10_000 + 100L * day,
              random.nextInt(15, 45),
              Instant.now().minus(Duration.ofDays(DAYS - 1 - day)),
              day);
      sql.addAll(jobs.inserts());
      for (SyntheticJob job : jobs.jobs()) {
        int who = random.nextInt(USERS.size());
        sql.add(
            "UPDATE %s SET id_assoc = 0, id_user = %s, account = '%s', job_name = '%s', admin_comment = '%s' WHERE id_job = %d"
                .formatted(
                    lab.jobTable(),
                    uids.get(who),
                    ACCOUNTS.get(who % ACCOUNTS.size()),
                    job.gpusPerNode() > 0 ? "train-net" : NAMES.get(random.nextInt(NAMES.size())),
                    Js1.of(SummaryJson.write(job.truth())),
                    job.id()));
      }
    }
    lab.sql(String.join(";\n", sql) + "; COMMIT");
  }
}

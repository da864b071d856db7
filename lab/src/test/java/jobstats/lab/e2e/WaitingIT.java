package jobstats.lab.e2e;

import static jobstats.lab.e2e.QueuedJobs.USER;
import static jobstats.lab.e2e.SharedLab.lab;
import static org.assertj.core.api.Assertions.assertThat;

import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Why real jobs wait, for a plain user. */
class WaitingIT {
  private final Site site = SharedLab.site().set("prometheus.exporters", "[]");
  private final QueuedJobs jobs = new QueuedJobs(lab(), site);

  @AfterEach
  void cancel() {
    jobs.close();
    site.close();
  }

  @Test
  void aJobWaitsForAHeldOneAndForOneThatItsOwnerMayNotSee() {
    String held = jobs.submit("--hold");
    String others = jobs.submit("root", "--hold --job-name=private");
    String id =
        jobs.submit("--begin=now+2hours --dependency=afterok:" + held + ",afterany:" + others);

    assertThat(jobs.why(id, "Dependency"))
        .contains(
            "Job " + held + " has to succeed (afterok). Its state is PENDING (JobHeldUser).",
            "Job " + others + " has to end (afterany). Slurm does not show you its state.",
            "It may not start before",
            "Only after somebody acts");
    Run hidden = jobs.jobstats(USER, others);
    assertThat(hidden.exit()).isOne();
    assertThat(hidden.out() + hidden.err()).contains("that you may see").doesNotContain("private");
    Run json = jobs.jobstats(USER, held + " -j");
    assertThat(json.exit()).isOne();
    assertThat(json.out()).isEmpty();
  }

  @Test
  @Tag("full")
  void aHeldJobIsToldOfItsWholeNodesAndOfItsFailedDependency() {
    String first = jobs.submit("--hold");
    String id = jobs.submit("--hold --exclusive --dependency=afterok:" + first);
    assertThat(jobs.report(USER, first)).contains("Asks For: 1 node");
    jobs.admin("scancel " + first);
    SharedLab.soon()
        .untilAsserted(
            () ->
                assertThat(jobs.report(USER, id))
                    .contains("Asks For: 1 whole node", "Not as it was submitted"));
  }

  @Test
  @Tag("full")
  void theRangeRestsOnTheJobsThatTheReaderSees() {
    for (int minutes = 1; minutes <= 30; minutes++) {
      MadeJob past = MadeJob.endedAgo(minutes * 20L * 3600, 600).holding(1, 14, 0);
      past.ownedBy(minutes <= 20 ? USER : "root", "materials")
          .with("partition", "main")
          .with("cpus_req", 14)
          .with("timelimit", 7000)
          .with("tres_req", "1=14,2=9000,4=1")
          .with("mem_req", 9000)
          .with("time_eligible", past.start - minutes * 60L)
          .insert();
    }
    String id = jobs.submit("--hold --cpus-per-task=14 --time=7000 --mem=9000");

    assertThat(jobs.report(USER, id))
        .contains("last 30 days", "waited 00:02:00 to 00:18:00 (20 jobs)", "all your own");
    assertThat(jobs.report("root", id))
        .contains("waited 00:03:00 to 00:27:00 (30 jobs)", "those of 2 users");
  }
}

package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.comment;
import static jobstats.lab.e2e.SharedLab.pastJob;
import static jobstats.lab.e2e.SharedLab.pastJobs;
import static jobstats.lab.e2e.SharedLab.set;
import static jobstats.lab.e2e.SharedLab.siteForPastJobs;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the worker may and may not do to AdminComment. */
@Execution(ExecutionMode.CONCURRENT)
class StoreRulesIT {
  @AutoClose private final Site site = siteForPastJobs().set("epilog.start_worker", false);

  @ParameterizedTest
  @ValueSource(strings = {"budget=4711; reviewed", "JS1:None"})
  void aCommentThatIsThereIsKept(String comment) {
    SyntheticJob job = pastJob();
    SyntheticJob neighbour = pastJob();
    set(job.id(), "admin_comment", comment);

    work(job, neighbour);

    assertThat(comment(job.id())).isEqualTo(comment);
    Comments.assertSummarises(comment(neighbour.id()), neighbour);
  }

  @Test
  void aSiteCanHaveItsOwnCommentsOverwritten() {
    SyntheticJob job = pastJob();
    set(job.id(), "admin_comment", "budget=4711");
    site.set("overwrite_foreign_comments", true);

    work(job);

    Comments.assertSummarises(comment(job.id()), job);
    assertThat(site.log()).contains("budget=4711");
  }

  @Test
  void aSummaryThatIsTooLargeIsNotTruncated() {
    SyntheticJob job = pastJobs(1, 1000, 8).getFirst();

    work(job);

    assertThat(comment(job.id())).isEmpty();
    assertThat(site.log()).containsPattern(job.id() + ".*65,?535.*never truncated");
  }

  private void work(SyntheticJob... jobs) {
    Stream.of(jobs).forEach(job -> site.epilog(job.id()).checked());
    site.jobstats("worker").checked();
  }
}

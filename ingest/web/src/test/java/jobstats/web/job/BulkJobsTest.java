package jobstats.web.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.job.Job;
import jobstats.web.fault.Refusal;
import org.junit.jupiter.api.Test;

class BulkJobsTest {
  @Test
  void readingStopsAtTheLimit() {
    JobRepository endless =
        new JobRepository() {
          @Override
          public Optional<String> cluster() {
            return Optional.empty();
          }

          @Override
          public JobList find(JobQuery query, Set<Detail> details) {
            return sink -> Stream.<JobRecord>generate(() -> null).forEach(sink);
          }

          @Override
          public Optional<String> script(Job job) {
            return Optional.empty();
          }
        };
    List<JobRecord> read = new ArrayList<>();

    assertThatThrownBy(
            () ->
                new BulkJobs(endless, 1000, Set.of())
                    .forEach(JobQuery.of(JobScope.ALL), Set.of(), read::add))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("more than 1,000 jobs");
    assertThat(read).hasSize(1000);
  }
}

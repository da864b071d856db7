package jobstats.core.accounting;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import jobstats.core.job.JobId;
import org.junit.jupiter.api.Test;

class JobQueryBatchesTest {
  @Test
  void tasksGoApartAndNoBatchHasTwoHundredIds() {
    List<JobId> ids =
        IntStream.rangeClosed(1, 500)
            .mapToObj(id -> new JobId(id % 100 == 0 ? id + "_3" : "" + id))
            .toList();

    List<List<JobId>> batches = JobQuery.batches(ids::stream).toList();

    assertThat(batches).map(List::size).containsExactly(190, 190, 115, 5);
    assertThat(batches.getLast()).allMatch(id -> id.text().endsWith("_3"));
    assertThat(batches.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(ids);
  }
}

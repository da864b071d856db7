package jobstats.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import org.junit.jupiter.api.Test;

class CommentStoreTest {
  private final List<Write> written = new ArrayList<>();
  private final List<String> logged = new ArrayList<>();

  private CommentStore store(boolean overwriteForeign) {
    CommentStore.Writer newestOnly =
        new CommentStore.Writer() {
          @Override
          public boolean canAddress(Row row) {
            return row.newest();
          }

          @Override
          public List<Outcome> write(List<Write> writes) {
            written.addAll(writes);
            return Collections.nCopies(writes.size(), Outcome.STORED);
          }
        };
    return new CommentStore(newestOnly, overwriteForeign, (_, line) -> logged.add(line));
  }

  private static Row row(String comment, boolean newest) {
    Job job =
        new Job(
            "lab",
            7,
            "7",
            Optional.empty(),
            100,
            200,
            0,
            false,
            false,
            Allocation.parse("", 1),
            "n1");
    return new Row(job, OptionalLong.empty(), JobState.COMPLETED, comment, newest, job.start());
  }

  @Test
  void lacksOnlyWhatItCouldFill() {
    List<Row> rows =
        List.of(
            row("", true),
            row("js1:h4siaaaa", true),
            row("JS1:None", true),
            row("budget=7", true),
            row("", false));
    assertThat(store(false).lacking(rows)).containsExactly(rows.get(0), rows.get(1));
    assertThat(store(true).lacking(rows)).containsExactly(rows.get(0), rows.get(1), rows.get(3));
  }

  @Test
  void eachRefusalStaysWithItsOwnRow() {
    List<Write> writes =
        List.of(
            new Write(row("budget=7", true), Js1.SHORT),
            new Write(row("", true), new Js1("A".repeat(65_532))),
            new Write(row("", true), Js1.SHORT),
            new Write(row("", false), Js1.SHORT));
    assertThat(store(false).write(writes))
        .containsExactly(
            new Outcome.Refused("its AdminComment is not JS1, and is kept"),
            new Outcome.Refused(
                "its summary has 65536 bytes, and AdminComment holds 65535. It is never truncated;"
                    + " an external_database would take it."),
            Outcome.STORED,
            new Outcome.Refused("sacctmgr cannot address this attempt; the sql store can"));
    assertThat(written).containsExactly(writes.get(2));
  }

  @Test
  void logsTheCommentThatItOverwrote() {
    assertThat(store(true).write(List.of(new Write(row("budget=7\n", true), Js1.SHORT))))
        .containsExactly(Outcome.STORED);
    assertThat(logged).containsExactly("job 7 on lab: overwrote the comment budget=7\\n");
  }
}

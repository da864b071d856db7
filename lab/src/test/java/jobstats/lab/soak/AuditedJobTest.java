package jobstats.lab.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import jobstats.core.js1.Js1;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.Sample;
import org.junit.jupiter.api.Test;

/** The soak passes only if this finds nothing, so it has to find each kind of wrong comment. */
class AuditedJobTest {
  private static final String RIGHT =
      "{\"nodes\":{\"n1\":{\"used_memory\":9}},\"total_time\":20,\"gpus\":0}";
  private static final String MARKED = RIGHT.replace("\"gpus\"", "\"incomplete\":true,\"gpus\"");
  private static final List<Sample> WHOLE =
      List.of(memory(101, 9), memory(107, 5), memory(113, 5), memory(119, 5));
  private static final List<Sample> WITH_A_HOLE = List.of(memory(101, 9), memory(119, 5));
  private static final List<Sample> CUT_OFF = List.of(memory(101, 9));

  @Test
  void acceptsWhatFollowsFromTheSamples() {
    assertThat(attempt(packed(RIGHT)).fault(WHOLE)).isEmpty();
    assertThat(attempt(packed(MARKED)).fault(CUT_OFF)).isEmpty();
    assertThat(attempt(packed(MARKED)).fault(WITH_A_HOLE)).isEmpty();
    assertThat(attempt("JS1:None").fault(List.of())).isEmpty();
    assertThat(new AuditedJob(1, 100, 103, 1, 0, "JS1:Short").fault(CUT_OFF)).isEmpty();
  }

  @Test
  void findsEveryOtherComment() {
    assertThat(
            List.of(
                "",
                "JS1:None",
                "JS1:Short",
                packed(MARKED),
                packed(RIGHT.replace("9", "5")),
                packed(RIGHT.replace("n1", "n2")),
                packed(RIGHT.replace("20", "21"))))
        .allSatisfy(comment -> assertThat(attempt(comment).fault(WHOLE)).isPresent());
    assertThat(attempt(packed(RIGHT)).fault(CUT_OFF))
        .contains("is incomplete, but is not marked so");
    assertThat(attempt("").fault(List.of())).contains("has '' in place of JS1:None");
  }

  private static AuditedJob attempt(String comment) {
    return new AuditedJob(1, 100, 120, 1, 0, comment);
  }

  private static String packed(String json) {
    return Js1.of(JsonReader.read(json, "the summary")).toString();
  }

  private static Sample memory(long second, double bytes) {
    return new Sample("cgroup_memory_rss_bytes", 1, "n1", Optional.empty(), second * 1000, bytes);
  }
}

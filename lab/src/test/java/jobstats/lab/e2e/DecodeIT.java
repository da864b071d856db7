package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code jobstats decode}, which needs no cluster. */
class DecodeIT {
  private static final String PLAIN =
      "{\"nodes\":{\"a1\":{\"total_time\":7.5,\"cpus\":1}},\"total_time\":90,\"gpus\":0}";

  /** The oddities that other writers have left at real sites, with figures of our own. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'nodes':{'a1':{'total_memory':2000,'used_memory':1000,'total_time':310.0,'cpus':4}},'total_time':99,'gpus':false}",
        "{'nodes':{'a1':{'total_memory':2000,'used_memory':3500,'total_time':505.1,'cpus':15}},'total_time':36,'gpus':0}",
        "{'nodes':{'g7.example.org':{'gpu_total_memory':{'2':12000000000},'gpu_used_memory':{'2':9},'gpu_utilization':{'2':0}}},'total_time':250,'gpus':true}",
        "{'nodes':{'g1':{'cpus':8,'total_time':1.5,'gpu_total_memory':{'3':80,'2':80},'gpu_used_memory':{'2':1,'3':2},'gpu_utilization':{'3':9.4}},'g2':{'gpu_total_memory':{'0.3':10}}},'total_time':800,'gpus':3}",
        "{'gpus':0,'nodes':{},'total_time':5,'incomplete':true,'site':{'note':['x',null]}}"
      })
  void readsEveryShapeBackWhole(String shape) {
    String json = shape.replace('\'', '"');

    assertThat(Comments.json(decode("", Comments.pack(json)).checked()))
        .isEqualTo(Comments.json(json));
  }

  @Test
  void readsThePaddedOutputOfSacct() {
    String comment = Comments.pack(PLAIN);
    String once = decode("", comment).checked();

    assertThat(decode("%250s \n%250s \n%250s \r\n".formatted(comment, "", comment)).checked())
        .isEqualTo(once + once);
  }

  @Test
  void aDashMeansStandardInput() {
    assertThat(Comments.json(decode(Comments.pack(PLAIN), "-").checked()))
        .isEqualTo(Comments.json(PLAIN));
  }

  @Test
  void namesWhatIsCorrupt() {
    String comment = Comments.pack(PLAIN);

    assertRefused(comment.substring(0, 44), "cut off");
    assertRefused("JS1:not*base64", "base64");
    assertRefused("JS1:aGVsbG8=", "corrupt");
    assertRefused(Comments.pack("{\"nodes\":"), "JS1");
    assertRefused(Comments.pack("[1]"), "nodes");
    assertRefused(Comments.pack("[".repeat(100_000)), "JS1");
  }

  @Test
  void refusesWhatInflatesPastTheLimit() {
    assertRefused(Comments.pack(PLAIN + " ".repeat(40 << 20)), "16 MiB");
  }

  private static void assertRefused(String comment, String cause) {
    Run run = decode(comment + "\n");
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(cause).doesNotContain("\tat ");
  }

  private static Run decode(String input, String... comments) {
    return Run.of(
        Stream.concat(Stream.of(Checkout.dist() + "/bin/jobstats", "decode"), Stream.of(comments))
            .toList(),
        Map.of(),
        input);
  }
}

package jobstats.energy.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GresTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gpu:rtx8000:8(S:0-1)|x86_64,turing,48gb|rtx8000 8 0-1 rtx8000
          gpu:v100:8(S:0-1)|x86_64,volta,32gb|v100 8 0-1 v100l
          gpu:v100:8(S:0-1)|32GB,volta|v100 8 0-1 v100l
          gpu:p100:4(S:0)|pascal,16gb|p100 4 0 p100l
          gpu:p100:2|pascal,12gb|p100 2 - p100
          (null)|''|''
          gpu:4|''|gpu 4 - gpu
          gpu:a100:4(S:0),gpu:h100:4(S:1)|''|a100 4 0 a100;h100 4 1 h100
          gpu:3g.40gb:4(S:0-3),gpu:1g.10gb:8(S:0-3)|''|3g.40gb 4 0-3 3g.40gb;1g.10gb 8 0-3 1g.10gb
          gpu:a100_3g.20gb:4(S:0-1)|''|a100_3g.20gb 4 0-1 a100_3g.20gb
          gpu:nvidia_a100-sxm4-40gb:4(S:0-1),shard:nvidia_a100-sxm4-40gb:28(S:0-1)|''|nvidia_a100-sxm4-40gb 4 0-1 nvidia_a100-sxm4-40gb
          gpu:2(S:0-1),mps:1K(S:0-1)|''|gpu 2 0-1 gpu
          mps:0,gpu:v100:2|''|v100 2 - v100
          gpu:a100:4(S:1,3)|''|a100 4 1,3 a100
          gpu:3090:no_consume:2,gpu:t4:0|''|3090 2 - 3090
          """)
  void readsEveryForm(String gres, String features, String expected) {
    assertThat(
            Gres.parse(gres, features).stream()
                .map(
                    gpu ->
                        gpu.name()
                            + " "
                            + gpu.number()
                            + " "
                            + gpu.sockets().orElse("-")
                            + " "
                            + gpu.cwName())
                .collect(Collectors.joining(";")))
        .isEqualTo(expected);
  }

  @Property(seed = "7", tries = 300)
  void anyTextGivesOnlyNamedGpusThatExist(
      @ForAll @Chars({'0', '4', 'K', ':', ',', '(', ')', 'S', 'x'}) @StringLength(max = 20)
          String tail) {
    assertThat(Gres.parse("gpu:" + tail, ""))
        .allMatch(gpu -> gpu.number() > 0 && !gpu.name().isEmpty());
  }

  @Test
  void aSliceIsPartOfItsCard() {
    assertThat(Stream.of("a100_3g.20gb", "a30_2g.12gb", "a100-40gb").map(Gres::share))
        .containsExactly(3 / 7.0, 0.5, 1.0);
  }

  @Test
  void aNodeTurnsThreadsIntoCores() {
    Inventory inventory =
        Inventory.parse(
            """
            NodeName=a CoresPerSocket=48 CPUTot=192 AvailableFeatures=32gb Gres=gpu:v100:2 OS=Linux 6 #1 Sockets=2 ThreadsPerCore=2 Reason=set Gres=gpu:9
            NodeName=b CoresPerSocket=48 CPUTot=96 Gres=(null) Sockets=2 ThreadsPerCore=2
            """);
    assertThat(inventory.nodes().stream().map(node -> node.cores(96))).containsExactly(48.0, 96.0);
    assertThat(inventory.node("a").orElseThrow().gpus())
        .containsExactly(new Gres("v100l", "v100", 2, Optional.empty()));
  }
}

package jobstats.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class HostListTest {
  @Test
  void expandsRangesAndKeepsTheirZeros() {
    assertThat(HostList.expand("n[08-10,7],g1")).containsExactly("n08", "n09", "n10", "n7", "g1");
    assertThat(HostList.expand("r[1-2]c[1,3]-ib"))
        .containsExactly("r1c1-ib", "r1c3-ib", "r2c1-ib", "r2c3-ib");
    assertThat(HostList.expand("None assigned")).isEmpty();
    assertThat(HostList.expand("")).isEmpty();
  }

  @Test
  void namesWhatIsWrong() {
    Map.of(
            "n[1-2",
            "not closed",
            "n1]",
            "has no [",
            "n[3-1]",
            "runs backwards",
            "n[a]",
            "not a number",
            "n[0-200000]",
            "more than 200000",
            "a[1-999]b[1-999]",
            "more than 200000",
            "n[1-999999999999999999]",
            "more than 200000")
        .forEach(
            (list, reason) ->
                assertThatThrownBy(() -> HostList.expand(list))
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining(reason));
  }

  @Test
  void shortensNamesButNotAddresses() {
    assertThat(Stream.of("n1.example.org", "n1", "10.0.0.7").map(HostList::shortName))
        .containsExactly("n1", "n1", "10.0.0.7");
  }

  @Test
  void joinsNamesIntoRanges() {
    assertThat(HostList.of(List.of("n10", "n9", "head", "g07", "g08", "g11", "n8", "x1", "n9")))
        .isEqualTo("g[07-08,11],head,n[8-10],x1");
  }

  @Property(seed = "25")
  void aJoinedListExpandsToItsNames(
      @ForAll Set<@Chars({'n', '0', '1', '9'}) @StringLength(min = 1, max = 4) String> names) {
    assertThat(HostList.expand(HostList.of(names))).containsExactlyInAnyOrderElementsOf(names);
  }

  @Property(seed = "6")
  void anyTextGivesPlainNamesOrAFailure(
      @ForAll @Chars({'n', '0', '1', '[', ']', '-', ','}) @StringLength(max = 9) String list) {
    try {
      assertThat(HostList.expand(list)).allMatch(name -> name.matches("[n01-]+"));
    } catch (Failure e) {
      assertThat(e).hasMessageStartingWith("cannot read the host list");
    }
  }
}

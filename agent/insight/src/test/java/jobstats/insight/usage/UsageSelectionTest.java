package jobstats.insight.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import jobstats.core.accounting.JobScope;
import org.junit.jupiter.api.Test;

class UsageSelectionTest {
  private static final AccountTree TREE =
      new AccountTree(
          Map.of(
              "a",
                  Map.of(
                      "root", "", "science", "root", "physics", "science", "optics", "physics",
                      "loop", "loop"),
              "b", Map.of("root", "", "physics", "root", "optics", "root"),
              "hidden", Map.of("physics", "science", "optics", "physics")));
  private static final JobScope PHYSICS = new JobScope(List.of(), List.of("Physics"), List.of());

  @Test
  void anAccountHasTheSubAccountsOfEachCluster() {
    UsageSelection selection = new UsageSelection(List.of("a", "b", "hidden"), PHYSICS, false, 0);

    assertThat(selection.scopeOn("a", TREE).accounts()).containsExactly("optics", "physics");
    assertThat(selection.scopeOn("b", TREE).accounts()).containsExactly("physics");
    assertThat(selection.gaps(TREE)).isEmpty();
    assertThat(selection.gaps(AccountTree.UNKNOWN))
        .hasSize(3)
        .allMatch(gap -> gap.contains("may be partial"));
    assertThat(new UsageSelection(List.of("a"), PHYSICS, true, 0).scopeOn("a", TREE))
        .isEqualTo(PHYSICS);
  }

  @Test
  void accountsAreRolledUpOnlyWhereTheWayToTheRootIsKnown() {
    UsageSelection selection =
        new UsageSelection(List.of("a", "b", "hidden"), JobScope.ALL, false, 1);

    assertThat(selection.rollUp(TREE))
        .isEqualTo(
            Map.of(
                "a",
                Map.of("physics", "science", "optics", "science"),
                "b",
                Map.of(),
                "hidden",
                Map.of()));
    assertThat(selection.gaps(TREE)).singleElement().asString().contains("on hidden");
  }
}

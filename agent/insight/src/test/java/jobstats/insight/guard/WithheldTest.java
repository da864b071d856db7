package jobstats.insight.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each letter is a job of the user of that name. */
class WithheldTest {
  @ParameterizedTest
  @CsvSource({
    "ab, '', 2, ab",
    "aaab, '', 2, b",
    "aaabbbcc, '', 2, cc",
    "ab, aa, 2, b",
    "b, aaa, 2, b",
    "aab, '', 2, ''",
    "aaabcd, '', 2, ''",
    "ab, c, 2, ''",
    "a, '', 0, ''"
  })
  void aUserWithTooManyIsHeldBackAlone(String due, String soon, int most, String cancelled) {
    List<Action> actions = actions(due);
    Withheld withheld =
        Withheld.among(actions, actions(soon).stream().map(Action::covered).toList(), most);

    assertThat(
            withheld.othersOf(actions).stream()
                .map(action -> action.covered().user())
                .collect(Collectors.joining()))
        .isEqualTo(cancelled);
    assertThat(withheld.actions()).hasSize(due.length() - cancelled.length());
  }

  @Test
  void theAdminsHearOfEachNewUserAndAgainAfterSixHours() {
    long now = MadeActions.NOW;
    Withheld first = new Withheld(actions("a"), false);
    Withheld second = new Withheld(actions("b"), false);
    Withheld all = new Withheld(actions("a"), true);
    AdminAlert told = AdminAlert.NONE.with(first, now);

    assertThat(told.covers(first, now + 3600)).isTrue();
    assertThat(told.covers(first, now + 6 * 3600)).isFalse();
    assertThat(told.covers(second, now)).isFalse();
    assertThat(told.covers(all, now)).isFalse();
    assertThat(told.with(second, now).covers(first, now)).isTrue();
    assertThat(told.with(all, now).covers(second, now)).isTrue();
  }

  private static List<Action> actions(String users) {
    return users.chars().mapToObj(user -> MadeActions.of(Character.toString(user), "")).toList();
  }
}

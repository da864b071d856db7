package jobstats.web.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.accounting.JobScope;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.AccountTree;
import jobstats.insight.usage.UsageSelection;
import jobstats.web.fault.Refusal;
import jobstats.web.identity.Caller;
import jobstats.web.identity.User;
import jobstats.web.identity.Viewer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VisibleUsageTest {
  /** On b, exo is no part of physics. */
  private static final AccountTree TREE =
      new AccountTree(
          Map.of(
              "a",
                  Map.of(
                      "root", "", "science", "root", "physics", "science", "astro", "physics",
                      "exo", "astro", "chem", "science", "bio", "root"),
              "b", Map.of("root", "", "physics", "root", "exo", "root", "chem", "root")));

  /** Slurm lists a coordinator for each sub-account too. */
  private static final AccountManagers MANAGERS =
      new AccountManagers(
          Map.of(
              "physics",
              Set.of("pi", "two", "coord"),
              "bio",
              Set.of("two"),
              "astro",
              Set.of("coord")),
          TREE);

  /** The viewer has a job in each account, and so has bob. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pi    | a   | ''     | ''           | false | physics on a                       | astro exo physics     | astro exo physics     | true
          coord | a   | ''     | ''           | false | physics on a                       | astro exo physics     | astro exo physics     | true
          two   | a   | ''     | ''           | false | bio, physics on a                  | astro bio exo physics | astro bio exo physics | true
          pi    | a,b | ''     | ''           | false | physics on a, b                    | astro exo physics physics | astro exo physics physics | true
          pi    | a   | pi     | ''           | false | pi on a                            | astro bio chem exo physics | ''               | false
          pi    | a   | 7      | astro        | false | pi in astro on a                   | astro exo             | ''                    | false
          pi    | a   | bob    | ''           | false | bob in physics on a                | ''                    | astro exo physics     | true
          pi    | a   | bob,pi | ''           | false | bob, pi in physics on a            | astro exo physics     | astro exo physics     | true
          pi    | a   | ''     | astro        | false | astro on a                         | astro exo             | astro exo             | false
          pi    | a   | ''     | astro        | true  | astro on a, without sub-accounts   | astro                 | astro                 | false
          pi    | a   | ''     | exo          | true  | exo on a                           | exo                   | exo                   | false
          pi    | a   | ''     | science      | false | physics on a                       | astro exo physics     | astro exo physics     | true
          pi    | a   | ''     | chem,exo     | false | exo on a                           | exo                   | exo                   | true
          pi    | a,b | ''     | exo          | false | exo on a, b                        | exo                   | exo                   | true
          pi    | a   | ''     | chem         | false | pi in chem on a                    | chem                  | ''                    | true
          pi    | a   | bob    | chem         | false | bob in chem on a                   | ''                    | ''                    | true
          plain | a   | ''     | bio          | false | plain in bio on a                  | bio                   | ''                    | true
          boss  | b   | ''     | ''           | false | b                                  | chem exo physics      | chem exo physics      | false
          boss  | b   | boss   | ''           | false | boss on b                          | chem exo physics      | ''                    | false
          """)
  void theTitleNamesJustTheJobsThatAreCounted(
      String name,
      String clusters,
      String users,
      String accounts,
      boolean exact,
      String subject,
      String own,
      String bobs,
      boolean narrowed) {
    VisibleUsage usage =
        new VisibleUsage(
            new Viewer(new User(7, name), name.equals("boss"), () -> MANAGERS, Caller.Proof.MUNGE),
            new UsageSelection(
                JobScope.items(clusters),
                new JobScope(JobScope.items(users), JobScope.items(accounts), List.of()),
                exact,
                0),
            TREE);

    assertThat(usage.subject()).isEqualTo(subject);
    assertThat(counted(usage, 7, name)).isEqualTo(own);
    assertThat(counted(usage, 8, "bob")).isEqualTo(bobs);
    assertThat(usage.narrowing().isPresent()).isEqualTo(narrowed);
  }

  @Test
  void aLinkOfAnAccountThatWasLostIsRefused() {
    VisibleUsage usage =
        new VisibleUsage(
            new Viewer(new User(7, "plain"), false, () -> MANAGERS, Caller.Proof.MUNGE),
            new UsageSelection(List.of("a"), JobScope.ALL, false, 0),
            TREE);
    usage.requireSubject("plain on a");
    assertThatThrownBy(() -> usage.requireSubject("physics on a"))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.status()).isEqualTo(409))
        .hasMessageContainingAll("physics on a", "plain on a");
  }

  private static String counted(VisibleUsage usage, long uid, String user) {
    return usage.scopes().stream()
        .flatMap(
            scope ->
                TREE.family("root", scope.cluster()).stream()
                    .filter(account -> !account.matches("root|science"))
                    .filter(
                        account ->
                            scope.visibility().includes(uid, account)
                                && scope.owners().includes(uid, user, account, "main")))
        .collect(Collectors.joining(" "));
  }
}

package jobstats.web.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobScope;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.AccountTree;
import jobstats.web.identity.Caller;
import jobstats.web.identity.User;
import jobstats.web.identity.Viewer;
import jobstats.web.job.Search;
import org.junit.jupiter.api.Test;

class PageScopeTest {
  private static final AccountManagers MANAGERS =
      new AccountManagers(
          Map.of("physics", Set.of("pi")),
          new AccountTree(
              Map.of(
                  "lab",
                  Map.of("root", "", "physics", "root", "astro", "physics", "chem", "root"))));

  @Test
  void whoManagesAnAccountGetsItWithoutTheirOwnJobsElsewhere() {
    PageScope all = scope("pi", "", "");

    assertThat(all.title("jobs")).isEqualTo("Jobs in physics, with sub-accounts");
    assertThat(all.search().query().scope().accounts()).containsExactly("astro", "physics");
    assertThat(scope("pi", "pi", "").search().query().scope().accounts()).isEmpty();
  }

  @Test
  void theTitleClaimsNoJobThatIsHidden() {
    assertThat(title("pi", "1000", "")).isEqualTo("My jobs");
    assertThat(title("pi", "other", "")).isEqualTo("Jobs of other in physics, with sub-accounts");
    assertThat(title("pi", "", "astro")).isEqualTo("Jobs in astro");
    assertThat(title("pi", "", "chem")).isEqualTo("My jobs in chem");
    assertThat(title("pi", "", "astro,chem")).isEqualTo("Jobs in astro, and my own in chem");
    assertThat(title("pi", "other", "chem")).endsWith("in chem, as far as I may see them");
    assertThat(title("plain", "plain", "chem")).isEqualTo("My jobs in chem");
    assertThat(title("root", "", "")).isEqualTo("All jobs");
    assertThat(title("root", "a,b,c,d,e,f", "chem"))
        .isEqualTo("Jobs of a, b, c, d and 2 more in chem");
  }

  @Test
  void anAccountHasItsSubAccountsUnlessTheyAreLeftOutOrUnknown() {
    PageScope exact = scope("pi", "", "physics", true, MANAGERS.tree());

    assertThat(title("pi", "", "physics")).isEqualTo("Jobs in physics, with sub-accounts");
    assertThat(title("plain", "plain", "physics"))
        .isEqualTo("My jobs in physics, with sub-accounts");
    assertThat(title("pi", "", "root"))
        .isEqualTo("Jobs in physics, and my own in root, with sub-accounts");
    assertThat(scope("root", "", "Physics").search().query().scope().accounts())
        .containsExactly("astro", "physics");
    assertThat(exact.title("jobs")).isEqualTo("Jobs in physics, without sub-accounts");
    assertThat(exact.search().query().scope().accounts()).containsExactly("physics");
    assertThat(scope("root", "", "physics", false, AccountTree.UNKNOWN).title("jobs"))
        .endsWith("whose sub-accounts are unknown");
  }

  private static String title(String viewer, String users, String accounts) {
    return scope(viewer, users, accounts).title("jobs");
  }

  private static PageScope scope(String name, String users, String accounts) {
    return scope(name, users, accounts, false, MANAGERS.tree());
  }

  private static PageScope scope(
      String name, String users, String accounts, boolean exact, AccountTree tree) {
    Viewer viewer =
        new Viewer(new User(1000, name), name.equals("root"), () -> MANAGERS, Caller.Proof.MUNGE);
    JobScope asked = new JobScope(JobScope.items(users), JobScope.items(accounts), List.of());
    return PageScope.of(
        viewer, new Search("lab", viewer.visibility("lab"), JobQuery.of(asked), ""), exact, tree);
  }
}

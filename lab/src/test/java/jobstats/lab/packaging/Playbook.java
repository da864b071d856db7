package jobstats.lab.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import jobstats.lab.cluster.Checkout;

/**
 * The example playbook, run by this machine's ansible-core.
 *
 * @param directory where it keeps its files
 */
public record Playbook(Path directory, String inventory) {
  private static final String SCRIPT =
      """
      export ANSIBLE_HOME=$1 ANSIBLE_LOCAL_TEMP=$1/local ANSIBLE_PIPELINING=true ANSIBLE_NOCOLOR=true \
        ANSIBLE_DISPLAY_SKIPPED_HOSTS=false LC_ALL=C.UTF-8
      ansible-playbook -i "$1/inventory.yml" -e "@$1/variables.yml" "${@:2}" </dev/null 2>&1 | cat || true
      """;

  /** What a run printed. */
  public record Result(String log) {
    /** Requires that no host failed. */
    public Result passed() {
      assertThat(log).contains("PLAY RECAP").doesNotContainPattern("(unreachable|failed)=[1-9]");
      return this;
    }

    /** The log of a run in which a host has to have failed. */
    public String failure() {
      assertThat(log).containsPattern("failed=1");
      return log;
    }

    /** Each change in its order, as "HOST: TASK". */
    public List<String> changes() {
      List<String> changes = new ArrayList<>();
      for (String task : log.split("(?m)^(TASK|RUNNING HANDLER) \\[jobstats : ", -1)) {
        Pattern.compile("(?m)^changed: \\[(\\w+)")
            .matcher(task)
            .results()
            .map(host -> host.group(1) + ": " + task.substring(0, task.indexOf(']')))
            .distinct()
            .forEach(changes::add);
      }
      return changes;
    }
  }

  /** Runs it with {@code variables}, a YAML mapping, on top of the inventory's. */
  public Result run(String variables, String... options) {
    try {
      Files.writeString(directory.resolve("inventory.yml"), inventory);
      Files.writeString(directory.resolve("variables.yml"), variables);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> arguments = new ArrayList<>(List.of(directory.toString()));
    arguments.addAll(List.of(options));
    arguments.add(Checkout.root() + "/integrations/ansible/site.yml");
    return new Result(Chroot.onHost(SCRIPT, arguments.toArray(String[]::new)));
  }
}

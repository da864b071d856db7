package jobstats.lab.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jobstats.core.process.Command;
import jobstats.lab.cluster.Checkout;

/** A fresh Debian 12 that shares /tmp, /proc and the network with this machine. It needs root. */
final class Chroot implements AutoCloseable {
  private static final Duration DEADLINE = Duration.ofMinutes(15);

  /** The mounts live in a namespace of their own, so they end with the command. */
  private static final String ENTER =
      """
      for shared in proc dev sys tmp; do /bin/mount --rbind "/$shared" "$0/$shared" || exit; done
      exec /usr/sbin/chroot "$0" "$@"
      """;

  private final Path root;

  Chroot() throws IOException {
    assertThat(System.getProperty("user.name"))
        .as("the user, as a chroot needs root")
        .isEqualTo("root");
    root = Files.createTempDirectory(Path.of("/var/tmp"), "jobstats-chroot");
  }

  /** Installs the base system and {@code packages}, and starts no service. */
  void bootstrap(String packages) throws IOException {
    onHost(
        """
        . "$1/scripts/lib/tools.sh"
        need_packages debootstrap
        chmod 755 "$2"
        debootstrap --variant=minbase bookworm "$2" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
        cp /etc/hosts "$2/etc"
        """,
        Checkout.root().toString(),
        root.toString());
    write("/usr/sbin/policy-rc.d", "#!/bin/sh\nexit 101\n");
    shell(
        """
        chmod +x /usr/sbin/policy-rc.d
        apt-get -qq update
        DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o Dpkg::Options::=--force-unsafe-io --no-install-recommends install %s
        """
            .formatted(packages));
  }

  /** Another host with the same files. */
  Chroot copy() throws IOException {
    Chroot copy = new Chroot();
    onHost("cp -a \"$1/.\" \"$2\"", root.toString(), copy.root.toString());
    return copy;
  }

  /** What stands before a command to run it inside. */
  List<String> launcher() {
    return List.of("/usr/bin/unshare", "--mount", "/bin/sh", "-c", ENTER, root.toString());
  }

  /** The output of a script that has to succeed. */
  String shell(String script) {
    List<String> command = new ArrayList<>(launcher());
    command.addAll(
        List.of(
            "/usr/bin/env",
            "-u",
            "JAVA_HOME",
            "PATH=/usr/sbin:/usr/bin",
            "LC_ALL=C.UTF-8",
            "bash",
            "-ec",
            script));
    return new Command(command, System.getenv(), DEADLINE).run();
  }

  void write(String file, String text) throws IOException {
    Files.writeString(Path.of(root + file), text);
  }

  /** Makes the links that `systemctl enable` would. */
  void enable(String... units) {
    for (String unit : units) {
      shell(
          "mkdir -p %1$s; ln -s /usr/lib/systemd/system/%2$s %1$s/%3$s"
              .formatted(
                  "/etc/systemd/system/multi-user.target.wants",
                  unit.replaceFirst("@\\w+", "@"),
                  unit));
    }
  }

  List<String> enabled() {
    return shell("find /etc/systemd -name 'jobstats*' -printf '%f\\n'").lines().toList();
  }

  void assertFreshInstall() throws IOException {
    assertThat(shell("find /usr -name java -not -type d")).isEmpty();
    assertThat(shell("jobstats --version"))
        .contains(Files.readString(Checkout.dist().resolve("VERSION")).strip());
    assertThat(
            shell("stat -c '%U %a' /var/spool/jobstats /var/lib/jobstats /etc/jobstats/config.yaml")
                .lines())
        .containsExactly("slurm 700", "jobstats-web 750", "root 644");
    assertThat(shell("zcat /usr/share/man/man1/jobstats.1.gz")).contains(".TH");
  }

  void assertRemoved() {
    assertThat(shell("test ! -e /opt/jobstats; find /usr /etc/systemd -iname '*jobstats*'"))
        .isEmpty();
  }

  /** The output of a script that has to succeed outside. */
  static String onHost(String script, String... arguments) {
    List<String> command =
        new ArrayList<>(List.of("/bin/bash", "-euo", "pipefail", "-c", script, "test"));
    command.addAll(List.of(arguments));
    return new Command(command, System.getenv(), DEADLINE).run();
  }

  @Override
  public void close() {
    onHost("rm -rf --one-file-system \"$1\"", root.toString());
  }
}

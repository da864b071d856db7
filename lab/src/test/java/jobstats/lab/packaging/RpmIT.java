package jobstats.lab.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import jobstats.lab.cluster.Lab;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The .rpm under rpm, dnf and Ansible, with its scripts and dependencies. The system is a Debian 12
 * that calls itself RHEL, whose rpm database has one entry for what Debian's packages provide.
 */
@Tag("full")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class RpmIT {
  /** Each line that it provides is read from the files that are there. */
  private static final String DESCRIBE_SYSTEM =
      """
      mkdir -p /etc/rpm /etc/yum.repos.d /var/lib/rpm
      echo '%_dbpath /var/lib/rpm' >/etc/rpm/macros
      echo 'Red Hat Enterprise Linux release 9.0' >/etc/redhat-release
      printf 'NAME="Red Hat Enterprise Linux"\\nID=rhel\\nVERSION_ID=9.0\\n' >/etc/os-release
      rm /etc/debian_version
      cd /root
      {
        printf '%s\\n' 'Name: system' 'Version: 9' 'Release: 1' 'Summary: The base' 'License: Various'
        {
          echo system-release
          getconf GNU_LIBC_VERSION | sed 's/ / = /'
          dpkg-query -W -f '${Package}\\n' coreutils sed
          ls /bin/sh /usr/sbin/{group,user}add
          /usr/lib/rpm/elfdeps --provides /usr/lib/*-linux-gnu/lib{z.so.1,gcc_s.so.1,stdc++.so.6}
        } | sed 's/^/Provides: /'
        printf '%s\\n' %description 'The base' %files
      } >system.spec
      rpmbuild -bb --quiet system.spec
      rpm -i rpmbuild/RPMS/*/system-*.rpm
      """;

  /** The libraries that the tree loads, and that neither it, glibc nor a requirement provides. */
  private static final String UNDECLARED_LIBRARIES =
      """
      names() { sed 's/(.*//' | sort -u; }
      comm -23 <(find /opt/jobstats -type f | /usr/lib/rpm/elfdeps --requires | names) <({
        find /opt/jobstats -name '*.so' -printf '%f\\n'
        dpkg -L libc6 | sed 's,.*/,,'
        rpm -qR jobstats
        echo rtld
      } | names)
      """;

  /** Under /tmp, which the chroots share. */
  @TempDir private static Path work;

  @AutoClose private static Chroot system;

  @BeforeAll
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  static void bootstrap() throws IOException {
    ChrootCluster.pack("rpm", work);
    system = new Chroot();
    system.bootstrap(ChrootCluster.PACKAGES + " rpm dnf createrepo-c");
    system.shell(DESCRIBE_SYSTEM);
  }

  @Test
  void installsStoresSummariesUpgradesSwapsAndLeavesTheSitesFiles() throws IOException {
    try (Chroot host = system.copy()) {
      host.shell("rpm -i " + work + "/1/*.rpm");
      host.assertFreshInstall();
      // A server without a display or sound never loads those of the runtime.
      assertThat(host.shell(UNDECLARED_LIBRARIES).lines())
          .allMatch(library -> library.matches("lib(X\\w+|asound)\\.so.*"));

      try (ChrootCluster cluster = new ChrootCluster(host)) {
        cluster.configure();
        cluster.backfills(cluster.storesAJob());
        assertThat(host.shell("rpm -V jobstats")).isEmpty();

        String before = cluster.siteFiles();
        host.enable("jobstats-node.service", "jobstats-ingest@lab.timer", "jobstats-web.service");
        host.shell("rpm -U " + work + "/2/*.rpm");
        assertThat(host.shell("rpm -q jobstats; rpm -V jobstats").lines())
            .singleElement()
            .asString()
            .startsWith("jobstats-1.0.0-2.");
        assertThat(host.enabled()).hasSize(3);
        cluster.storesAJob();

        assertThat(host.shell("! rpm -i " + work + "/node/*.rpm 2>&1")).contains("conflicts with");
        host.shell("dnf -qy install --allowerasing " + work + "/node/*.rpm");
        assertThat(host.shell("rpm -V jobstats-node; find /opt /usr/bin -name '*jobstats-web*'"))
            .isEmpty();
        assertThat(host.enabled())
            .containsExactlyInAnyOrder("jobstats-node.service", "jobstats-ingest@lab.timer");
        cluster.backfills(cluster.storesAJob());

        host.shell("flock /var/spool/jobstats rpm -e jobstats-node");
        host.assertRemoved();
        assertThat(cluster.siteFiles()).isEqualTo(before);
      }
    }
  }

  @Test
  void theRoleSetsTheBackupUpFirstAndGivesALoginNodeWhatSetupFound() throws IOException {
    try (Chroot primary = system.copy();
        Chroot backup = system.copy();
        Chroot login = system.copy();
        ChrootCluster cluster = new ChrootCluster(primary)) {
      Lab lab = cluster.lab();
      login.shell(
          """
          cp -r %s/node /srv/repository
          createrepo_c -q /srv/repository
          printf '[site]\\nbaseurl=file:///srv/repository\\ngpgcheck=0\\n' >/etc/yum.repos.d/site.repo
          install -D -m 644 /dev/stdin /etc/jobstats/config.yaml <<<'mail: {domain: example.org}'
          """
              .formatted(work));
      Playbook playbook =
          new Playbook(
              work,
              """
              all:
                vars: {ansible_connection: local, ansible_remote_tmp: %1$s/remote, jobstats_primary_address: localhost}
              slurm_controllers:
                hosts:
                  primary: {ansible_python_interpreter: %2$s}
                  backup: {ansible_python_interpreter: %3$s}
                vars:
                  jobstats_package_dir: %1$s/2
                  jobstats_may_reconfigure_slurm: true
                  jobstats_config: {prometheus: {url: "%5$s"}}
                  jobstats_secrets: [{name: slurm-db.cnf, owner: slurm, content: "{{ lookup('file', '%6$s') }}"}]
              slurm_login:
                hosts:
                  login: {ansible_python_interpreter: %4$s}
              slurm_compute:
              jobstats_explorer:
              """
                  .formatted(
                      work,
                      python(primary, Chroot.onHost("hostname -s").strip(), lab),
                      python(backup, "backup", lab),
                      python(login, "login", lab),
                      cluster.prometheusUrl(),
                      lab.optionFile()));
      lab.awaitEnd(lab.submit("true"));
      // As if setup had found it. One exporter serves all the lab's nodes, so it cannot.
      primary.shell(
          "install -D -m 644 /dev/stdin /etc/jobstats/config.yaml <<<'prometheus: {sampling_period:"
              + " 2s}'");

      assertThat(playbook.run("{}", "--limit=login").failure())
          .contains("has settings under mail that jobstats_config lacks");
      assertThat(
              playbook
                  .run("jobstats_config: {mail: {domain: a.org}, stor: sql}", "--limit=login")
                  .failure())
          .contains("stor is not a known key");
      assertThat(login.shell("cat /etc/jobstats/config.yaml")).contains("example.org");
      login.shell("echo >/etc/jobstats/config.yaml");

      assertThat(playbook.run("{}").passed().changes())
          .containsSubsequence(
              "backup: Run jobstats setup --yes", "primary: Run jobstats setup --yes");

      assertThat(lab.run("scontrol", "show", "config").checked())
          .containsPattern("EpilogSlurmctld += /etc/jobstats/epilog-slurmctld");
      assertThat(backup.shell("cat /etc/jobstats/epilog-slurmctld"))
          .contains(lab.variable("LAB_EPILOG"));
      assertThat(
              login.shell("rpm -qa 'jobstats*'; ls /etc/jobstats; cat /etc/jobstats/config.yaml"))
          .contains(
              "jobstats-node-1.0.0-2",
              "url: http://localhost:" + cluster.prometheusUrl().getPort(),
              "sampling_period: 2s",
              "name: slurm_acct_db")
          .doesNotContainPattern("(?m)^slurm-db.cnf");
      cluster.storesAJob();
      assertThat(playbook.run("{}").passed().changes()).isEmpty();
    }
  }

  /** A program that is the chroot's Python, on a host of this name. */
  private static Path python(Chroot host, String name, Lab lab) throws IOException {
    List<String> launcher = host.launcher();
    Path program = work.resolve("python-" + name);
    Files.writeString(
        program,
        """
        #!/bin/sh
        . %s/env.sh
        exec unshare --uts %s sh -c 'hostname %s && exec python3 "$@"' python3 "$@"
        """
            .formatted(
                lab.directory(),
                launcher.stream().map(word -> "'" + word + "'").collect(Collectors.joining(" ")),
                name));
    return Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
  }
}

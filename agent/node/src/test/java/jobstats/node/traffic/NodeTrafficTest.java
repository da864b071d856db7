package jobstats.node.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.series.NodeMetric;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.JobCounters;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Made files in the real formats. Each listing of the jobs is 20 s after the last, unless it says.
 */
class NodeTrafficTest {
  @TempDir Path root;
  private NodeTraffic traffic;
  private Runnable reading = () -> {};
  private boolean hung;
  private long now;

  private record Mount(String point, String device, int age, long megabytes) {}

  @BeforeEach
  void start() {
    traffic =
        new NodeTraffic(
            root.resolve("proc"),
            root.resolve("sys"),
            root.resolve("gpfs"),
            work -> {
              reading = () -> work.accept(now);
              return () -> {
                if (!hung) {
                  reading.run();
                }
              };
            });
  }

  private void write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text);
  }

  private void after(int seconds, JobTraffic... jobs) {
    now += 1000L * seconds;
    traffic.saw(List.of(jobs), false);
  }

  private List<String> scrape() throws IOException {
    now += 20_000;
    traffic.saw(List.of(), true);
    Exposition out = new Exposition(EnumSet.allOf(Exposition.Part.class));
    traffic.write(out);
    StringWriter text = new StringWriter();
    out.writeTo(text);
    return text.toString()
        .lines()
        .filter(line -> line.contains("channel"))
        .map(line -> line.replaceAll("jobstats_node_(\\w+?)_\\w+.channel=.(\\w+).,}", "$2 $1"))
        .toList();
  }

  private void nfs(Mount... mounts) throws IOException {
    StringBuilder stats =
        new StringBuilder("device nfsd mounted on /proc/fs/nfsd with fstype nfsd\n");
    StringBuilder info =
        new StringBuilder("55 47 0:41 / /proc/fs/nfsd rw shared:118 - nfsd nfsd rw\n");
    for (Mount mount : mounts) {
      stats.append(
          """
          device systemd-1 mounted on %s with fstype autofs
          device srv:/export mounted on %1$s with fstype nfs4 statvers=1.1
          \topts:\trw,vers=4.2
          \tage:\t%d
          \tevents:\t0 7 7 7 %3$d 0 7 7 7 7 7 7 0 0 7 7 7 %3$d 0 0 0 0 0 0 0 0 0\s
          \tbytes:\t9 9 9 9 0 %4$d 9 9\s
          \tper-op statistics
          \t        READ: 1 1 0 18446744073709551615 0 0 0 0 0

          """
              .formatted(
                  mount.point(), mount.age(), mount.megabytes(), mount.megabytes() * 1_000_000));
      info.append("59 38 0:9 / %s rw - autofs systemd-1 rw\n".formatted(mount.point()));
      info.append(
          "60 59 %s / %s rw shared:1 master:2 - nfs4 srv:/export rw\n"
              .formatted(mount.device(), mount.point()));
    }
    write("proc/1/mountstats", stats.toString());
    write("proc/1/mountinfo", info.toString());
  }

  private void nfsHasWritten(long megabytes) throws IOException {
    nfs(new Mount("/home", "0:50", 9999, megabytes));
  }

  private static JobCounters countersOf(JobTraffic job) {
    JobCounters counters = new JobCounters("7", Optional.empty(), 0);
    counters.set(NodeMetric.WATCHED, 999);
    job.copyTo(counters);
    return counters;
  }

  @Test
  void nfsMountsThatShareComeOrGoMakeNoJumpAndNoFall() throws IOException {
    nfs(new Mount("/a", "0:50", 100, 500), new Mount("/b\\040c", "0:50", 100, 500));
    assertThat(scrape()).containsExactly("nfs read 0.0", "nfs written 0.0", "nfs metadata 0.0");
    nfs(
        new Mount("/a", "0:50", 120, 501),
        new Mount("/b\\040c", "0:50", 120, 501),
        new Mount("/new", "0:51", 15, 2),
        new Mount("/old", "0:52", 800, 900));
    assertThat(scrape()).contains("nfs written 3000000.0", "nfs metadata 6.0");
    // Another mount has got the number of one that has gone.
    nfs(new Mount("/b\\040c", "0:50", 140, 501), new Mount("/next", "0:51", 3, 4));
    assertThat(scrape()).contains("nfs written 7000000.0");
    nfs();
    assertThat(scrape()).contains("nfs written 7000000.0");
  }

  @Test
  void aJobHasItsFirstAndLastSecondAndNoneThatItShared() throws IOException {
    JobTraffic first = new JobTraffic();
    JobTraffic second = new JobTraffic();
    JobTraffic third = new JobTraffic();
    List<List<JobTraffic>> seconds =
        List.of(
            List.of(),
            List.of(),
            List.of(first),
            List.of(first),
            List.of(first, second),
            List.of(second),
            List.of(second),
            List.of(third),
            List.of(third),
            List.of(),
            List.of());
    for (int i = 0; i < seconds.size(); i++) {
      // So the second before listing i has 2 to the power of i.
      nfsHasWritten(2L << i);
      after(1, seconds.get(i).toArray(JobTraffic[]::new));
    }
    assertThat(countersOf(first).parts(NodeMetric.WRITTEN)).isEqualTo(Map.of("nfs", 4e6 + 8e6));
    assertThat(countersOf(second).parts(NodeMetric.WRITTEN)).isEqualTo(Map.of("nfs", 64e6));
    assertThat(countersOf(third).parts(NodeMetric.WRITTEN)).isEqualTo(Map.of("nfs", 256e6 + 512e6));
    assertThat(countersOf(third).parts(NodeMetric.READ)).isEmpty();
    assertThat(countersOf(third).get(NodeMetric.ALONE)).isEqualTo(1);
  }

  @Test
  void aReadingThatHangsHoldsUpNoScrapeAndBlamesNobody() throws IOException {
    JobTraffic job = new JobTraffic();
    nfsHasWritten(0);
    after(1, job);
    after(1, job);
    hung = true;
    assertThat(scrape()).contains("nfs written 0.0");
    nfsHasWritten(5);
    hung = false;
    reading.run();
    assertThat(scrape()).contains("nfs written 5000000.0");
    assertThat(countersOf(job).parts(NodeMetric.WRITTEN)).isEmpty();
  }

  @Test
  void readsLustreInBothPlacesAndOutlastsAClearing() throws IOException {
    String old = "proc/fs/lustre/llite/home-ffff88/stats";
    String recent = "sys/kernel/debug/lustre/llite/work-ffff99/stats";
    write(old, "snapshot_time             1700000000.123 secs.usecs\n");
    write("proc/fs/lustre/llite/work-ffff99/blocksize", "4096\n");
    write(recent, "read_bytes                9 samples [bytes] 1 10 50 700\n");
    scrape();
    write(
        old,
        """
        snapshot_time             1700000020.123 secs.usecs
        write_bytes               2 samples [bytes] 100 200 300
        osc_write                 2 samples [bytes] 100 200 300
        open                      4 samples [regs]
        inode_permission          99 samples [regs]
        """);
    write(
        recent,
        """
        read_bytes                10 samples [bytes] 1 20 70 1100
        read                      10 samples [usecs] 1 900 2000 810000
        getattr                   3 samples [usecs] 1 5 8 30
        """);
    String[] sums = {"lustre read 20.0", "lustre written 300.0", "lustre metadata 7.0"};
    assertThat(scrape()).containsExactly(sums);
    write(recent, "snapshot_time             1700000040.1 secs.nsecs\n");
    assertThat(scrape()).containsExactly(sums);
  }

  @Test
  void readsMmpmonsAnswers() throws IOException {
    for (int n = 1; n <= 2; n++) {
      write(
          "gpfs/work",
          "_fs_io_s_ _n_ 192.0.2.1 _nn_ n1 _rc_ 0 _t_ 1700000000 _tu_ 5 _cl_ c.example _fs_ work"
              + " _d_ 8"
              + " _br_ %d00 _bw_ %1$d0 _oc_ %1$d _cc_ %1$d _rdc_ %1$d _wc_ %1$d _dir_ %1$d _iu_ %1$d\n"
                  .formatted(n));
      write("gpfs/none", "_fs_io_s_ _n_ 192.0.2.1 _nn_ n1 _rc_ 1 _t_ 1 _tu_ 5 _cl_ - _fs_ -\n");
      scrape();
    }
    assertThat(scrape())
        .containsExactly("gpfs read 100.0", "gpfs written 10.0", "gpfs metadata 4.0");
  }

  @Test
  void countsOnlyTheTopOfEachStackOfDisks() throws IOException {
    for (String file :
        List.of(
            "sda/device",
            "sdb/device",
            "sdc/device",
            "nvme0n1/device",
            "nvme0c0n1/device",
            "md0/slaves/sda2",
            "md0/slaves/sdb",
            "dm-0/slaves/md0")) {
      write("sys/block/" + file, "");
    }
    List<String> tops = List.of("sda/sda1", "dm-0", "sdc", "nvme0c0n1");
    List<String> others =
        List.of("sda", "sda/sda2", "sdb", "md0", "sdc/sdc1", "nvme0n1", "loop0", "zram0");
    for (int n = 1; n <= 2; n++) {
      for (String disk : Stream.concat(tops.stream(), others.stream()).toList()) {
        int sectors = n * (tops.contains(disk) ? 1 : 1000);
        write(
            "sys/block/" + disk + "/stat",
            "   7   7 %8d   7   7   7 %8d   7   0   7   7\n".formatted(sectors, 2 * sectors));
      }
      scrape();
    }
    assertThat(scrape()).containsExactly("disk read 2048.0", "disk written 4096.0");
  }

  @Test
  void countsOnlyPhysicalPorts() throws IOException {
    List<String> names = List.of("eth0", "eth1", "bond0", "bond0.7", "ib0", "lo", "standby");
    for (String file :
        List.of(
            "eth0/device", "eth1/device", "ib0/device", "standby/device", "standby/lower_eth1")) {
      write("sys/class/net/" + file, "");
    }
    write("sys/class/infiniband/mlx5_1/ports/1/counters/port_rcv_data", "N/A (no PMA)\n");
    write("sys/class/infiniband/mlx4_0/ports/2/counters/port_rcv_data", "4294967295\n");
    for (int n = 1; n <= 2; n++) {
      for (String port : names) {
        write("sys/class/net/" + port + "/type", port.equals("ib0") ? "32\n" : "1\n");
        write("sys/class/net/" + port + "/statistics/rx_bytes", n + "0\n");
        write("sys/class/net/" + port + "/statistics/tx_bytes", n + "\n");
      }
      for (String name :
          List.of(
              "mlx5_0/ports/1/counters/port_%s_data",
              "mlx4_0/ports/2/counters_ext/port_%s_data_64")) {
        write("sys/class/infiniband/" + name.formatted("rcv"), n + "00\n");
        write("sys/class/infiniband/" + name.formatted("xmit"), n + "\n");
      }
      scrape();
    }
    assertThat(scrape())
        .containsExactlyInAnyOrder(
            "ethernet read 20.0",
            "ethernet written 2.0",
            "infiniband read 800.0",
            "infiniband written 8.0");
  }
}

package jobstats.lab.cluster;

import java.util.Locale;

/** What a lab consists of. */
public enum Daemon {
  MUNGED,
  MARIADB,
  SLURMDBD,
  SLURMCTLD,
  SLURMD_N1,
  SLURMD_N2;

  String scriptName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}

package jobstats.core.summary;

/** A way by which a node reads and writes. On a network, to read is to receive. */
public enum Channel {
  LUSTRE("lustre", "Lustre"),
  NFS("nfs", "NFS"),
  GPFS("gpfs", "GPFS"),
  DISK("disk", "Local disks"),
  INFINIBAND("infiniband", "InfiniBand"),
  ETHERNET("ethernet", "Ethernet");

  private final String key;
  private final String title;

  Channel(String key, String title) {
    this.key = key;
    this.title = title;
  }

  /** Its name in series and in JS1. */
  public String key() {
    return key;
  }

  public String title() {
    return title;
  }

  public boolean isNetwork() {
    return this == INFINIBAND || this == ETHERNET;
  }
}

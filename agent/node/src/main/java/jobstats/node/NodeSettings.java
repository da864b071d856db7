package jobstats.node;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import jobstats.node.slurm.GpuOrder;
import jobstats.node.slurm.SlurmNode;

/**
 * How the exporter is run.
 *
 * @param listen for the cgroups' series; empty if that port is off
 * @param allowed the hosts, addresses and networks of {@code --allow}
 * @param allowedUsers the names and uids of {@code --allow-user}
 * @param sys where sysfs is
 * @param gpfsDirectory has mmpmon's last answers
 * @param releaseFile NVML is let go while it exists
 */
public record NodeSettings(
    Optional<InetSocketAddress> listen,
    Optional<InetSocketAddress> gpuListen,
    Optional<SSLContext> tls,
    Optional<Path> passwordFile,
    List<String> allowed,
    List<String> allowedUsers,
    Path cgroupRoot,
    Path sys,
    Path proc,
    Path prologDirectory,
    Path gpfsDirectory,
    Path releaseFile,
    Optional<GpuOrder> gpuOrder,
    SlurmNode.Identity identity) {}

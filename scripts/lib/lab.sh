# shellcheck shell=bash
# Sourced after tools.sh by the scripts that start the lab.

need_lab() {
  need_packages slurmctld slurmdbd slurmd slurm-client munge mariadb-server prometheus iproute2 jq \
    victoria-metrics nginx-light openssl curl
}

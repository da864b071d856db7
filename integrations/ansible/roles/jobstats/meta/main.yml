galaxy_info:
  role_name: jobstats
  namespace: jobstats
  author: jobstats
  description: Installs jobstats on a Slurm cluster's controllers, compute nodes and login nodes
  license: Unspecified
  min_ansible_version: "2.14"
  platforms:
    - {name: Debian, versions: [all]}
    - {name: Ubuntu, versions: [all]}
    - {name: EL, versions: [all]}

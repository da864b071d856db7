# docs/ansible.md describes these.

jobstats_controller: "{{ 'slurm_controllers' in group_names }}"
jobstats_compute: "{{ 'slurm_compute' in group_names }}"
jobstats_explorer: "{{ 'jobstats_explorer' in group_names }}"
jobstats_primary: "{{ (groups['slurm_controllers'] | default([]) + [inventory_hostname]) | first }}"
jobstats_primary_address: "{{ jobstats_primary }}"

jobstats_package: "{{ 'jobstats' if jobstats_controller | bool or jobstats_explorer | bool else 'jobstats-node' }}"
jobstats_package_dir: ""
jobstats_package_state: present

jobstats_config: {}
jobstats_secrets: []
jobstats_units: []

jobstats_node_allow: []
jobstats_node_options: []

jobstats_setup: true
jobstats_may_reconfigure_slurm: false
jobstats_may_restart_slurmdbd: false
jobstats_check: true

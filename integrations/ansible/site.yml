# ansible-playbook -i inventory.yml site.yml
- name: Install jobstats
  hosts: slurm_controllers:slurm_compute:slurm_login:jobstats_explorer
  become: true
  gather_subset: [min]
  roles:
    - jobstats

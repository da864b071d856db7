# package_facts would list every package, and needs bindings that a host may lack.
- name: Ask which version is installed
  ansible.builtin.command:
    argv: "{{ jobstats_format.query + [jobstats_package] }}"
  register: jobstats_installed
  changed_when: false
  failed_when: false
  check_mode: false

- name: Install from a file
  when: jobstats_package_dir | length > 0
  vars:
    jobstats_files: "{{ query('ansible.builtin.fileglob', jobstats_package_dir ~ '/' ~ jobstats_format.pattern) }}"
  block:
    - name: Find the package's file
      ansible.builtin.assert:
        that: jobstats_files | length == 1
        fail_msg: "{{ jobstats_package_dir }} must hold one {{ jobstats_format.pattern }}, and has {{ jobstats_files | length }}."
        quiet: true

    - name: Install it unless the host has that version
      ansible.builtin.include_tasks: file.yml
      when: jobstats_installed.stdout != 'installed ' ~ jobstats_files[0] | basename

- name: Install from the host's repositories with apt
  ansible.builtin.apt:
    name: "{{ jobstats_package }}"
    state: "{{ jobstats_package_state }}"
    update_cache: "{{ jobstats_package_state == 'latest' or jobstats_installed.stdout is not match('installed ') }}"
  when: jobstats_package_dir | length == 0 and ansible_facts.os_family == 'Debian'

- name: Install from the host's repositories with dnf
  ansible.builtin.dnf:
    name: "{{ jobstats_package }}"
    state: "{{ jobstats_package_state }}"
    allowerasing: true
  when: jobstats_package_dir | length == 0 and ansible_facts.os_family == 'RedHat'

# Controls by class of flaw: PCI DSS 4.0.1, CIS Controls v8, SOC 2, ISO 27001:2022,
# the HIPAA Security Rule and the GDPR. Which class bears on which control is
# this project's judgement, not the standard's.
injection:
  pci_dss: ["6.2.4"]
  cis: ["16.10", "16.12"]
  soc2: [CC6.6]
  iso27001: [A.8.26, A.8.28]
  hipaa: ["164.312(c)(1)"]
  gdpr: ["Art. 32(1)(b)"]
access_control:
  pci_dss: ["6.2.4", "7.2.1"]
  cis: ["3.3", "16.10"]
  soc2: [CC6.1, CC6.3]
  iso27001: [A.5.15, A.8.3]
  hipaa: ["164.312(a)(1)"]
  gdpr: ["Art. 5(1)(f)", "Art. 32(1)(b)"]
misconfiguration:
  pci_dss: ["2.2.4", "2.2.6"]
  cis: ["4.1", "16.7"]
  soc2: [CC7.1]
  iso27001: [A.8.9]
  hipaa: ["164.308(a)(1)(ii)(B)"]
  gdpr: ["Art. 25(1)", "Art. 32(1)(b)"]
encryption:
  pci_dss: ["2.2.7", "4.2.1"]
  cis: ["3.10"]
  soc2: [CC6.7]
  iso27001: [A.8.24]
  hipaa: ["164.312(e)(1)"]
  gdpr: ["Art. 32(1)(a)"]
authentication:
  pci_dss: ["6.2.4", "8.3.1"]
  cis: ["6.3", "16.10"]
  soc2: [CC6.1]
  iso27001: [A.5.17, A.8.5]
  hipaa: ["164.312(d)"]
  gdpr: ["Art. 32(1)(b)"]
business_logic:
  pci_dss: ["6.2.4"]
  cis: ["16.10"]
  soc2: [CC6.6]
  iso27001: [A.8.26, A.8.28]
  hipaa: ["164.312(c)(1)"]
  gdpr: ["Art. 32(1)(b)"]

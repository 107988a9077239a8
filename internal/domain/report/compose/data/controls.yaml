# The controls that a report considers. Topics are our own words, and not the standards' text.
# Which flaws bear on a control is in the checks' advice; one that none bears on reads "not assessed".
soc2:
  name: SOC 2
  limit: These are common criteria of the Trust Services Criteria. A SOC 2 opinion can come only from an independent auditor.
  controls:
    - {id: CC4.1, topic: Evaluating whether controls work, asks_for_testing: true}
    - {id: CC6.1, topic: Logical access to protected information}
    - {id: CC6.2, topic: Registering and removing users}
    - {id: CC6.3, topic: Access by role and least privilege}
    - {id: CC6.6, topic: Defence against outside threats}
    - {id: CC6.7, topic: Protecting information in transit}
    - {id: CC7.1, topic: Finding weak configurations and new vulnerabilities}
    - {id: CC7.2, topic: Watching for anomalies}
iso27001:
  name: ISO 27001:2022
  limit: These are controls of Annex A. Certification is of a management system, and only by a certification body.
  controls:
    - {id: A.5.15, topic: Rules for access}
    - {id: A.5.17, topic: Handling of authentication secrets}
    - {id: A.8.3, topic: Restricting access to information}
    - {id: A.8.5, topic: Secure authentication}
    - {id: A.8.8, topic: Managing technical vulnerabilities of components}
    - {id: A.8.9, topic: Managing configurations}
    - {id: A.8.15, topic: Logging}
    - {id: A.8.24, topic: Use of cryptography}
    - {id: A.8.26, topic: Security requirements of applications}
    - {id: A.8.28, topic: Secure coding}
    - {id: A.8.29, topic: Security testing, asks_for_testing: true}
pci:
  name: PCI DSS 4.0.1
  limit: Requirement 11.3.2 needs an approved scanning vendor, and 11.4 a qualified tester. This report can support their work, and replaces neither.
  controls:
    - {id: 2.2.4, topic: Only needed services and functions}
    - {id: 2.2.6, topic: Settings that prevent misuse}
    - {id: 2.2.7, topic: Encrypted administrative access}
    - {id: 4.2.1, topic: Strong cryptography in transit}
    - {id: 6.2.4, topic: Preventing common software attacks}
    - {id: 6.3.3, topic: Patching known vulnerabilities}
    - {id: 7.2.1, topic: A model for granting access}
    - {id: 8.3.1, topic: Authenticating all access}
    - {id: 8.3.4, topic: Limiting failed logins}
    - {id: 11.3.2, topic: External scans by an approved vendor}
    - {id: 11.4.3, topic: External penetration testing, asks_for_testing: true}
hipaa:
  name: HIPAA
  limit: These are standards of the Security Rule. A scan cannot tell which data is protected health information.
  controls:
    - {id: 164.308(a)(1)(ii)(B), topic: Reducing risks to a reasonable level}
    - {id: 164.308(a)(8), topic: Periodic evaluation, asks_for_testing: true}
    - {id: 164.312(a)(1), topic: Access control}
    - {id: 164.312(b), topic: Recording and examining activity}
    - {id: 164.312(c)(1), topic: Protecting data from improper change}
    - {id: 164.312(d), topic: Verifying who seeks access}
    - {id: 164.312(e)(1), topic: Protecting data in transit}
gdpr:
  name: GDPR
  limit: These are the articles on the security of processing. A scan cannot tell which data is personal, or judge whether processing is lawful.
  controls:
    - {id: Art. 5(1)(f), topic: Integrity and confidentiality of personal data}
    - {id: Art. 25(1), topic: Protection by design}
    - {id: Art. 32(1)(a), topic: Encryption}
    - {id: Art. 32(1)(b), topic: Lasting security of systems}
    - {id: Art. 32(1)(c), topic: Restoring data after an incident}
    - {id: Art. 32(1)(d), topic: Regular testing, asks_for_testing: true}

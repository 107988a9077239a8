# SECONDS stands for the delay, and WORD for the scan's marker. The comment on type sleepPayload says what keeps each harmless.
- {name: mysql-number, suffix: ' AND 0=(SELECT WORD FROM (SELECT SLEEP(SECONDS) AS WORD) WORD)', numeric: true}
- {name: mysql-string, suffix: "' AND 0=(SELECT WORD FROM (SELECT SLEEP(SECONDS) AS WORD) WORD) AND 'WORD' LIKE 'WORD"}
- {name: postgres-number, suffix: '-(SELECT 0 FROM PG_SLEEP(SECONDS))', numeric: true}
- {name: postgres-string, suffix: "'||(SELECT '' FROM PG_SLEEP(SECONDS))||'"}
- {name: mysql-double-quoted, suffix: '" AND 0=(SELECT WORD FROM (SELECT SLEEP(SECONDS) AS WORD) WORD) AND "WORD" LIKE "WORD', deep_only: true}

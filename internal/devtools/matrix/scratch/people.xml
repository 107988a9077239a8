<people><person name="grace" id="17">Engine room</person><person name="alan" id="18">Harbour office</person><person name="edsger" id="19">s3cr3t</person></people>

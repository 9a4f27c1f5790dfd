package cluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"time"

	"k8s.io/client-go/util/keyutil"
)

// servingCertFile is the name in the nodes' /repro folder of what newServingCert returns.
const servingCertFile = "serving.pem"

// servingCertPatches spare the kubelet, the scheduler and the controller manager two RSA keys each. Left alone they
// sign a certificate for themselves, which no client checks.
var servingCertPatches = []string{`
kind: KubeletConfiguration
tlsCertFile: /repro/serving.pem
tlsPrivateKeyFile: /repro/serving.pem`, `
kind: ClusterConfiguration
controllerManager:
  extraArgs: {tls-cert-file: /repro/serving.pem, tls-private-key-file: /repro/serving.pem}
  extraVolumes: [{name: repro, hostPath: /repro, mountPath: /repro, readOnly: true}]
scheduler:
  extraArgs: {tls-cert-file: /repro/serving.pem, tls-private-key-file: /repro/serving.pem}
  extraVolumes: [{name: repro, hostPath: /repro, mountPath: /repro, readOnly: true}]`,
}

// newServingCert returns a self-signed certificate followed by its key, in PEM.
func newServingCert() (string, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "localhost"}, DNSNames: []string{"localhost"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return "", err
	}
	keyText, err := keyutil.MarshalPrivateKeyToPEM(key)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})) + string(keyText), err
}
